"""What a failing disk does to a file."""

PAGE = 4096


def harm(path, chance):
    """Damage a file in one random way, and return a few words that say how."""
    raw = bytearray(path.read_bytes())
    # Most of a small database is empty, where damage would prove nothing.
    words = (start for start in range(0, len(raw), 8) if any(raw[start : start + 8]))
    filled = [at for start in words for at in range(start, min(start + 8, len(raw)))] or [0]
    place, page = chance.choice(filled), PAGE * chance.randrange(len(raw) // PAGE + 1)
    kind = chance.choice(["bit"] * 4 + ["bits", "zeros", "junk", "page", "cut", "empty", "gone"])
    match kind:
        case "bit" | "bits" if raw:
            for place in chance.choices(filled, k=1 if kind == "bit" else 20):
                raw[place] ^= 1 << chance.randrange(8)
        case "zeros":
            raw[page : page + PAGE] = bytes(len(raw[page : page + PAGE]))
        case "junk":
            raw[place : place + 512] = chance.randbytes(512)
        case "page":
            raw[page : page + PAGE] = raw[place // PAGE * PAGE :][:PAGE]
        case "cut":
            del raw[place:]
        case "empty":
            raw.clear()
    path.unlink() if kind == "gone" else path.write_bytes(raw)
    return f"{kind} {path.name}"
