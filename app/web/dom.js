// Making elements. Strings become text nodes, never markup.

const isAbsent = (value) => value === null || value === undefined || value === false;
const isShown = (child) => !isAbsent(child) && child !== "";

/** Replace an element's children. Arrays are flattened, and what is null, false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (!isAbsent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** `h("a.button", { href, onclick }, "Text")`. The attributes may be left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);
