"""A small project for the real Vite that builds the page."""

from pathlib import Path

VITE = Path(__file__).parents[2] / "web" / "node_modules" / "vite" / "bin" / "vite.js"


def write_heading(folder, words):
    """Vite replaces this module in the open page, without a reload."""
    (folder / "heading.js").write_text(
        f"document.querySelector('h1').textContent = {words!r};\nimport.meta.hot.accept();\n"
    )


def write_vite_project(folder):
    (folder / "package.json").write_text('{"name": "bench", "type": "module"}\n')
    (folder / "index.html").write_text(
        '<!doctype html><html lang="en"><title>Bench</title><h1>…</h1><input aria-label="Note">'
        '<script type="module" src="/heading.js"></script>'
    )
    write_heading(folder, "Oak")
    # Any free port, since services that are tested side by side give their runs the same ones.
    # Vite would clear the screen at each update, or not, by when the browser connected.
    (folder / ".etabli.toml").write_text(f'[scripts]\ndev = "node {VITE} --port 0 --clearScreen false"\n')
