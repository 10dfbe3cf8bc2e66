"""The languages that can be pronounced, and their names."""

import re
from typing import NamedTuple

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.languages.caching import cached_if_short

# Under each script, `code=Name/Other name`. Latin letters are read in every language.
_BY_SCRIPT = {
    "LATIN": """
        af=Afrikaans an=Aragonese az=Azerbaijani ca=Catalan/Valencian cs=Czech cy=Welsh da=Danish de=German/Deutsch
        en=English eo=Esperanto es=Spanish/Castilian/Español et=Estonian eu=Basque fi=Finnish fr=French/Français
        ga=Irish gd=Scottish_Gaelic/Gaelic gn=Guarani haw=Hawaiian hr=Croatian ht=Haitian_Creole/Haitian hu=Hungarian
        ia=Interlingua id=Indonesian io=Ido is=Icelandic it=Italian/Italiano jbo=Lojban kl=Greenlandic ku=Kurdish
        la=Latin lb=Luxembourgish lfn=Lingua_Franca_Nova lt=Lithuanian ltg=Latgalian lv=Latvian mi=Maori ms=Malay
        mt=Maltese mto=Totontepec_Mixe nb=Norwegian/Bokmål/Nynorsk nci=Nahuatl nl=Dutch/Flemish om=Oromo
        pap=Papiamento piqd=Klingon pl=Polish pt=Portuguese/Português py=Pyash qdb=Lang_Belta qu=Quechua quc=K'iche'
        qya=Quenya ro=Romanian/Moldovan sjn=Sindarin sk=Slovak sl=Slovenian smj=Lule_Sami sq=Albanian sv=Swedish
        sw=Swahili tk=Turkmen tn=Setswana tr=Turkish vi=Vietnamese hak=Hakka chr=Cherokee""",
    "CYRILLIC": """
        ba=Bashkir be=Belarusian bg=Bulgarian bs=Bosnian cv=Chuvash kk=Kazakh ky=Kyrgyz mk=Macedonian nog=Nogai
        ru=Russian sr=Serbian tt=Tatar uk=Ukrainian uz=Uzbek""",
    "ARABIC": "ar=Arabic fa=Persian/Farsi sd=Sindhi ug=Uyghur ur=Urdu",
    "DEVANAGARI": "hi=Hindi kok=Konkani mr=Marathi ne=Nepali",
    "BENGALI": "as=Assamese bn=Bengali bpy=Bishnupriya",
    "CJK IDEOGRAPHIC": "yue=Cantonese zh=Mandarin/Chinese",
    "CJK IDEOGRAPHIC HIRAGANA KATAKANA": "ja=Japanese",
    "ARMENIAN": "hy=Armenian hyw=Western_Armenian",
    "ETHIOPIC": "am=Amharic ti=Tigrinya",
    "GREEK": "el=Greek grc=Ancient_Greek",
    "MYANMAR": "my=Burmese/Myanmar shn=Shan",
    "GEORGIAN": "ka=Georgian",
    "GUJARATI": "gu=Gujarati",
    "GURMUKHI": "pa=Punjabi/Panjabi",
    "HANGUL": "ko=Korean",
    "HEBREW": "he=Hebrew",
    "KANNADA": "kn=Kannada",
    "MALAYALAM": "ml=Malayalam",
    "ORIYA": "or=Odia/Oriya",
    "SINHALA": "si=Sinhala/Sinhalese",
    "TAMIL": "ta=Tamil",
    "TELUGU": "te=Telugu",
    "THAI": "th=Thai",
}
# Whisper writes these, and eSpeak lacks them. Each is read by the rules of a language that spells much as it does.
READ_AS = {
    code: (name, rules)
    for code, name, rules in re.findall(
        r"(\w+)=(\w+):(\w+)",
        """br=Breton:nl fo=Faroese:is gl=Galician:es ha=Hausa:sw jv=Javanese:id ln=Lingala:sw mg=Malagasy:id
        mn=Mongolian:kk oc=Occitan:ca ps=Pashto:ur sa=Sanskrit:hi sn=Shona:sw so=Somali:om su=Sundanese:id
        tg=Tajik:kk tl=Tagalog:id yi=Yiddish:he yo=Yoruba:sw""",
    )
}
_OTHER_TAGS = {"cmn": "zh", "zh-hk": "yue", "zh-yue": "yue", "no": "nb", "nn": "nb", "jp": "ja", "tlh": "piqd"}
_LONGEST_NAME = 64


class LanguageInfo(NamedTuple):
    names: list[str]
    scripts: frozenset[str]


LANGUAGES = {
    code: LanguageInfo(names.replace("_", " ").split("/"), frozenset({"LATIN", *scripts.split()}))
    for scripts, entries in _BY_SCRIPT.items()
    for code, names in (entry.split("=") for entry in entries.split())
}
LANGUAGES |= {code: LanguageInfo([name], LANGUAGES[rules].scripts) for code, (name, rules) in READ_AS.items()}
CODES = {name.lower().replace(" ", "-"): code for code, about in LANGUAGES.items() for name in [code, *about.names]}
CODES |= _OTHER_TAGS | {"jw": "jv", "fil": "tl"}


@cached_if_short
def language_code(name: str) -> str:
    """One code for all the ways to name a language: `en` for `EN`, `en-US`, `en_GB`, `eng` and `English`."""
    parts = re.findall(r"[\w']+", name[:_LONGEST_NAME].lower().replace("_", "-"))
    for length in range(len(parts), 0, -1):
        if code := CODES.get("-".join(parts[:length])):
            return code
    if parts and re.fullmatch("[a-z]{2,3}", parts[0]):
        import langcodes

        if code := CODES.get(langcodes.Language.get(parts[0]).prefer_macrolanguage().language or ""):
            return code
    raise InputError(
        f"unknown language {quoted(name)}: there are no pronunciation rules for it. "
        "Give a code or an English name, such as en, es-MX or Japanese (docs/languages.md lists them all)"
    )
