"""Makes the clips that are missing or whose words have changed: `make voices`."""

import csv
from pathlib import Path

import soundfile

from controller.words.clips import CLIPS, SHIPPED
from controller.words.translation import Language
from controller.words.voicing.listening import Listener, sounds
from controller.words.voicing.speaking import RATE, Synthesiser, Take

_OPEN_A, _STRESSED = ("a", "aa"), ("[aɛeəɤoʊɚɨ]|[iuy](?=[→↗↓↘])", r"ˈ\g<0>")
# Tried in turn until one is understood. Slower speech is understood less.
TAKES = {
    Language.CHINESE: (Take(respelling=_OPEN_A), Take(respelling=_STRESSED), Take(ending="!")),
    Language.ENGLISH: (Take(), Take(ending="!"), Take(speed=1.1)),
}
VERDICTS = ("right", "other tones", "misheard")
COMPRESSION = 0.75


def _verdict(meant: str, heard: str, language: Language) -> str:
    """Return one of `VERDICTS`, for how well a transcript matches the words that were meant."""
    same = [
        sounds(meant, language, tones) == sounds(heard, language, tones) for tones in (True, False)
    ]
    return VERDICTS[[*same, True].index(True)]


def _make(path: Path, text: str, by: Synthesiser, to: Listener) -> tuple[str, str]:
    """Write the best take of a clip. Return the transcript of that file, and its verdict."""
    takes, language = [], to.language
    for take in TAKES[language]:
        sound = by.say(text, language, take)
        soundfile.write(path, sound, RATE, compression_level=COMPRESSION)
        heard = to.transcribe(soundfile.read(path, dtype="float32")[0])
        takes.append((heard, _verdict(text, heard, language), path.read_bytes()))
        if takes[-1][1] == VERDICTS[0]:
            break
    heard, verdict, written = min(takes, key=lambda take: VERDICTS.index(take[1]))
    path.write_bytes(written)
    return heard, verdict


def main() -> None:
    """Bring both languages' clips, and the CSV files of their transcripts, up to date."""
    speaker = Synthesiser(Path("build/voices"))
    for language in Language:
        folder, record = SHIPPED / language, SHIPPED / f"heard-{language}.csv"
        listener = Listener(language)
        folder.mkdir(parents=True, exist_ok=True)
        record.touch()
        rows = {row[0]: row for row in csv.reader(record.read_text("utf-8").splitlines())}
        for path in (path for path in folder.iterdir() if path.stem not in CLIPS):
            path.unlink()
        for name, words in CLIPS.items():
            path, text = folder / f"{name}.ogg", words.of(language)
            if not (path.exists() and rows.get(name, [])[1:2] == [text]):
                rows[name] = [name, text, *_make(path, text, speaker, listener)]
                print(*rows[name], sep="\t", flush=True)
            with record.open("w", encoding="utf-8", newline="") as file:
                kept = (rows[each] for each in CLIPS if each in rows)
                csv.writer(file, lineterminator="\n").writerows(kept)
        verdicts = [rows[name][-1] for name in CLIPS]
        print(language, {each: verdicts.count(each) for each in VERDICTS})


if __name__ == "__main__":
    main()
