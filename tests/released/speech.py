"""Made-up calls full of made-up names, and two recognizers that misspell them."""

import random

TOPICS = {
    "energy": "turbine,pipeline,solar panel,power station,natural gas,battery,voltage,reactor,wind farm,diesel",
    "retail": "checkout,discount,shopping basket,warehouse,coupon,customer,gift card,shelf,catalogue,delivery van",
}
SENTENCES = [
    "we asked {name} about the {thing} last week",
    "{name} says that the {thing} will be ready in march",
    "the new {thing} from {name} costs more than the old {thing}",
    "thank you {name} and good morning to everyone",
    "our next question comes from {name} of {name}",
    "nobody has looked at the {thing} since the winter",
    "i think the {thing} is better than we had hoped",
    "could you tell us when {name} will sign for the {thing}",
    "there was a long delay with every {thing} in the north",
    "so we sold a {thing} to {name} and kept the {thing}",
]
ONSETS, MIDDLES, ENDINGS = "bel dor kam lun mar tav ser pol vin gar", "a i o", "do nick na vus ley ton rez mer"
CONFUSIONS = "b:p d:t k:g l:r m:n n:m v:f t:d s:z p:b g:k r:l a:u a:e o:a i:e e:i o:u"
FILLERS = "a the and in of more some bell door mark tab sir pole been car no ton lee"
WORD_SECONDS, PAUSE_SECONDS = 0.4, 0.6

NAMES = [onset + middle + end for onset in ONSETS.split() for middle in MIDDLES.split() for end in ENDINGS.split()]


def spoken(seed, topic, sentences, names):
    """A call's words, each with its start."""
    chance, words, time = random.Random(seed), [], 0.0
    for sentence in chance.choices(SENTENCES, k=sentences):
        for slot in sentence.split():
            choices = {"{name}": names, "{thing}": TOPICS[topic].split(",")}.get(slot, [slot])
            for word in chance.choice(choices).split():
                words.append((word, time))
                time += WORD_SECONDS
        time += PAUSE_SECONDS
    return words


def misspelt(name, chance):
    spelling = name
    for _ in range(chance.choice([1, 1, 2, 3])):
        while spelling == name or chance.random() < 0.3:
            spelling = spelling.replace(*chance.choice(CONFUSIONS.split()).split(":"), 1)
    if chance.random() < 0.25:
        return [spelling[:4], chance.choice(FILLERS.split())]
    return [spelling[:3], spelling[3:]] if chance.random() < 0.3 else [spelling]


def recognized(words, seed):
    """Rows of word, start, duration and confidence. No name is ever spelt right."""
    chance = random.Random(seed)
    for word, start in words:
        if word in NAMES:
            parts, confidence = misspelt(word, chance), chance.uniform(0.3, 0.9)
        elif chance.random() < 0.06:
            parts, confidence = [chance.choice(FILLERS.split())], chance.uniform(0.3, 0.9)
        else:
            parts, confidence = [word], chance.uniform(0.7, 1)
        for position, part in enumerate(parts):
            yield part, start + position * WORD_SECONDS / len(parts), WORD_SECONDS / len(parts), confidence


def write_call(folder, recording, channels, reference=False):
    """A CTM file from each recognizer. `channels` has the spoken words of each."""
    for name in ("alder", "birch", "reference") if reference else ("alder", "birch"):
        lines = []
        for channel, words in enumerate(channels, 1):
            truth = [(word, start, WORD_SECONDS, 1) for word, start in words]
            rows = truth if name == "reference" else recognized(words, f"{name} {recording} {channel}")
            lines += [f"{recording} {channel} {at:.1f} {length:.1f} {word} {p:.2f}\n" for word, at, length, p in rows]
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / f"{recording}.ctm").write_text("".join(lines))
