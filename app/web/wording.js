// The service's messages end their advice with a flag or a setting in parentheses. The page names its control instead.

const CONTROLS = {
  replace: "Replace the stored recording",
  language: "Language",
  recording: "Recording",
  "skip-unknown": "Skip those rows",
};
const NO_KEY = "Sign in again.";

export function inOwnWords(message, status) {
  if (status === 401 && message.includes("Authorization")) return NO_KEY;
  return message.replace(/ \((?:--([a-z-]+)|([a-z_]+)=|SAIDWHEN_|saidwhen )[^()]*\)/g, (_, flag, parameter) => {
    const control = CONTROLS[flag ?? parameter];
    return typeof control === "string" ? ` (“${control}”)` : "";
  });
}
