from bs4 import BeautifulSoup


def page(client, path):
    answer = client.get(path)
    assert answer.status_code == 200
    return BeautifulSoup(answer.text, "html.parser")


def words(element):
    return " ".join(element.text.split())


def texts(root, selector):
    return [words(element) for element in root.select(selector)]


def form_values(page):
    """The page's form, as a browser would send it untouched."""
    values = {}
    for field in page.select("main form :is(input, select)[name]"):
        if field.name == "select":
            option = field.select_one("[selected]") or field.option
            values[field["name"]] = option["value"]
        elif field["type"] not in ("checkbox", "radio") or field.has_attr("checked"):
            values[field["name"]] = field.get("value", "on" * (field["type"] == "checkbox"))
    return values


def table_rows(root, selector):
    return [" ".join(texts(row, "th, td")) for row in root.select(selector)]
