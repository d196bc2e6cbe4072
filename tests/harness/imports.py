"""Undoing an import, as the pages do it."""


def path_of(report, history=None):
    return f"/v1/import-history/{history or report['history']}/{report['id']}"


def undo(client, report, history=None):
    """Gives why each change stays, by its label."""
    path = f"{path_of(report, history)}/undo"
    preview = client.get(path, limit=200)
    done = client.post(path, {"shown": preview["fingerprint"]}, 200)
    assert (done["items"], preview["applied"], done["applied"]) == (preview["items"], False, True)
    return {step["label"]: step["stays"] for step in done["items"] if step["stays"]}


def values(report, what=None):
    """The old and new values of each changed row, by its label."""
    return {
        change["label"]: {field["name"]: (field["old"], field["new"]) for field in change["fields"]}
        for change in report["changes"]
        if what in (None, change["what"])
    }


def to_confirm(report):
    listed = {change["label"]: change["to_confirm"] for change in report["changes"]}
    return {label: why for label, why in listed.items() if why}
