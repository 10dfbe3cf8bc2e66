"""Speech recognizers: audio in, one folder of native JSON per recognizer out."""

NEURAL_RECOGNIZERS = ("whisper", "ctc")
PAPER_RECOGNIZERS = ("word", "syllable", "word-syllable", "fragment")
DEFAULT_WHISPER_MODEL = "openai/whisper-small"
DEFAULT_CTC_MODEL = "facebook/wav2vec2-base-960h"
DEFAULT_DEVICE = "cpu"
MAX_PATHS = 20
