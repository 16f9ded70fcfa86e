from bs4 import BeautifulSoup


def page(client, path):
    answer = client.get(path)
    assert answer.status_code == 200
    return BeautifulSoup(answer.text, "html.parser")


def words(element):
    return " ".join(element.text.split())


def texts(root, selector):
    return [words(element) for element in root.select(selector)]
