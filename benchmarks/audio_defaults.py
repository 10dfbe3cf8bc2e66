"""From MP3 to hits on LibriSpeech's test half, with the shipped models and every default.

python -m benchmarks.audio_defaults
"""

from benchmarks.audio_scoring import measure, print_header, print_row
from benchmarks.librispeech import recognizer_folders
from benchmarks.paper_tables import accuracies

if __name__ == "__main__":
    folders = recognizer_folders("test", "default")
    print("The stock word model: {:.1f}% of words, {:.1f}% of phonemes".format(*accuracies(folders["word"])))
    print_header("F (%) with default settings", "Recognizers", "All terms", "iv", "oov")
    for label, names in (("word", ["word"]), ("word, fragment", ["word", "fragment"]), ("the four", list(folders))):
        print_row(label, *measure([folders[name] for name in names])[:3])
