"""Write the shipped table of Chinese characters and their simplified forms, by which wordfreq lists words.

python -m benchmarks.chinese_characters

wordfreq converts characters only with jieba installed, which would add 40 MB to every install.
"""

import sys
from textwrap import wrap

from wordfreq.chinese import simplify_chinese

from saidwhen.indexer.languages.mandarin.words import SIMPLIFIED_FORMS

if __name__ == "__main__":
    characters = map(chr, range(sys.maxunicode + 1))
    pairs = [it + simplify_chinese(it) for it in characters if simplify_chinese(it) != it.casefold()]
    SIMPLIFIED_FORMS.write_text("\n".join(wrap(" ".join(pairs), 72)) + "\n", encoding="utf-8")
