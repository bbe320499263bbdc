"""``python -m tabiya.cli.manual`` rewrites the generated pages of a checkout."""

from tabiya.cli.manual.pages import generated_pages
from tabiya.support.files import shipped_folder, write_atomically

if __name__ == "__main__":
    for name, text in generated_pages().items():
        path = shipped_folder("config").parent / name
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, text)
        print(name)
