"""Speech recognizers: audio in, one folder of native JSON per recognizer out."""

DEFAULT_RECOGNIZERS = ("word", "syllable", "word-syllable", "fragment")
DEFAULT_WHISPER_MODEL = "openai/whisper-small"
MAX_PATHS = 20
