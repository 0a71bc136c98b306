"""Tapping through a phone's forms without a browser."""


def tap_through(form, ask, steps):
    """Return the last answer. A step is a choice's name, or that with the fields' values."""
    for step in steps:
        action, values = step if isinstance(step, tuple) else (str(step), {})
        assert action in offered(form), (action, offered(form))
        answer = ask(request(form, action, values))
        form = answer.get("form")
    return answer


def request(form, action, values=()):
    filled = {field["name"]: field["value"] for field in form["fields"]} | dict(values)
    return {
        "do": "form",
        "at": form["at"],
        "stamp": form["stamp"],
        "action": action,
        "values": filled,
    }


def offered(form):
    return [each["name"] for each in form["actions"]]
