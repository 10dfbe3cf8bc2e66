import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Alternative
from tests.formats.reading import outputs, parse, said, timed, tokens

RESULT = """pass1_best:  京 は
sentence1:  今日 は 。
wseq1: <s> 今日+名詞 は+助詞 </s>
phseq1: silB | ky_B o:_E | w_B a_E | silE
cmscore1: 0.9 0.8 0.7 1.000
score1: -4603.6 (AM: -4500 LM: -103.6)
"""
WORD_ALIGNMENT = """=== begin forced alignment ===
-- word alignment --
 id: from  to    n_score    unit
[   0   22]  -19.5  <s>\t[]
[  23   55]  -25.7  今日+名詞\t[今日]
[  56   75]  -23.5  は+助詞\t[は]
[  76   99]  -19.2  </s>\t[。]
=== end forced alignment ===
"""


@pytest.mark.parametrize("text", [RESULT, RESULT.replace(":  ", ": "), RESULT.replace("cmscore1", "cmscore1[0.05]")])
def test_words_are_counted_by_their_phones(text):
    read = [(token.text, token.start, token.confidence, token.phonemes) for token in tokens(text)]
    assert read == [("今日", None, 0.8, ("ky", "o:")), ("は", None, 0.7, ("w", "a"))]


@pytest.mark.parametrize("encoding", ["euc_jp", "shift_jis"])
def test_older_kits_encodings(encoding):
    assert said(tokens(RESULT.encode(encoding))) == "今日 は"


def test_the_japanese_phone_set_names_the_language():
    assert parse(RESULT).transcripts[0].language == "ja"
    assert parse("sentence1: the\nphseq1: dh ax\n").transcripts[0].language == ""


def test_n_best_and_a_failed_input():
    second = "sentence2: 京 わ\nphseq2: ky o: | w a\nMBRscore2: 1.0\ngrammar2: 0\n"
    assert outputs(parse(RESULT + second + "<search failed>\n")) == [("1", 1, "今日 は"), ("1", 2, "京 わ")]


@pytest.mark.parametrize(
    "text", ["<search failed>", "<input rejected by short input>", "<input teminated by request>", "<RECOGFAIL/>\n."]
)
def test_failures_are_explained(text):
    with pytest.raises(InputError, match="Julius recognized no words"):
        parse(text)


def test_frames_include_both_ends_and_restart_at_each_input():
    read = tokens((RESULT + WORD_ALIGNMENT) * 2)
    assert timed(read) == [("今日", 0.23, 0.56), ("は", 0.56, 0.76), ("今日", 1.23, 1.56), ("は", 1.56, 1.76)]


def test_phone_alignment():
    units = ["silB", "{silB-ky+o:}", "ky-o:+w[ky-o+w]", "w_B", "a", "silE"]
    rows = "".join(f"[{10 * at:4} {10 * at + 9:4}]  -20.0  {unit}\n" for at, unit in enumerate(units))
    assert timed(tokens(RESULT + "-- phoneme alignment --\n" + rows)) == [("今日", 0.1, 0.3), ("は", 0.3, 0.5)]


def test_a_log_of_several_files_names_its_recordings():
    log = "".join(f"Stat: adin_file: input speechfile: wav/{name}.wav\n{RESULT}" for name in "ab")
    assert [one.recording for one in parse(log).transcripts] == ["a", "b"]


def test_a_confusion_network_adds_rivals_to_the_sentence():
    bins = "(:1.000)\n(今日:2.160)  (京:0.022)(-:0.014)\n(-:0.8)(の:0.2)\n(は:1.065)\n(。:1.000)\n"
    network = f"---- begin confusion network ---\n{bins}---- end confusion network ---\n"
    read = tokens(RESULT + WORD_ALIGNMENT + network)
    assert timed(read) == [("今日", 0.23, 0.56), ("", None, None), ("は", 0.56, 0.76)]
    assert read[0].alternatives == (Alternative("京", 0.022), Alternative("", 0.014))
    assert read[1].alternatives == (Alternative("の", 0.2),)
    assert [token.confidence for token in tokens(network)] == [1, 0.8, 1]


MODULE = """<INPUT STATUS="STARTREC" TIME="{clock}"/>
.
<RECOGOUT>
  <SHYPO PASS="1" SCORE="-1">
    <WHYPO WORD="京" CLASSID="京" PHONE="ky o:"/>
  </SHYPO>
</RECOGOUT>
.
<RECOGOUT>
  <SHYPO RANK="1" SCORE="-6888.6">
    <WHYPO WORD="" CLASSID="<s>" PHONE="silB" CM="0.5" BEGINFRAME="0" ENDFRAME="9"/>
    <WHYPO WORD="本&amp;" CLASSID="本+名詞" PHONE="h o N" CM="0.75" BEGINFRAME="10" ENDFRAME="49"/>
  </SHYPO>
</RECOGOUT>
.
"""


def test_module_messages_that_are_not_xml():
    read = tokens(MODULE.format(clock=1700000000) + MODULE.format(clock=1700000005))
    assert timed(read) == [("本&", 0.1, 0.5), ("本&", 5.1, 5.5)]
    assert (read[0].phonemes, read[0].confidence) == (("h", "o", "N"), 0.75)


def test_xml_entities_are_refused():
    with pytest.raises(InputError, match="line 1: XML declarations and entities"):
        parse('<!DOCTYPE a [<!ENTITY b "c">]>\n' + MODULE.format(clock=0))
