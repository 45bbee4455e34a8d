"""LaTeX stays out of names, and other backslashes and dollars stay in the texts."""

import pytest

from gistmap.text.markup import strip_markup


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"nonlinear Schr\"odinger equations", "nonlinear Schrödinger equations"),
        (r"Schr\"{o}dinger, H{\"o}lder and Erd\H{o}s", "Schrödinger, Hölder and Erdős"),
        (r"Poincar\'e and L\'evy", "Poincaré and Lévy"),
        (r"waves in $\mathbb{R}^3$", "waves in $ {R}^3$"),
        (r"for small $\varepsilon>0$", "for small $ >0$"),
        (r"when $n\geq 3$", "when $n 3$"),
        (r"\emph{Cheap} at $5 or $6 \cite{knuth}, in C:\data", r"{Cheap} at $5 or $6 , in C:\data"),
    ],
)
def test_latex_is_read_as_it_would_print(written, read):
    assert " ".join(strip_markup(written).split()) == read


@pytest.mark.parametrize(
    "text",
    [
        r"Cannot open C:\text\begin\alpha.txt or \\server\c$\times\in, and I paid $5, not $50",
        r"It is in \\host\admin$\temp and costs 20$",
        r"Copy $env:TEMP\to\$name to HKLM\Software\{1234}",
        r"It\'s called \"open\", c\'est l\'eau jusqu\'au bout",
        r"Sales rose to $5bn\in the year\to $6bn",
    ],
)
def test_paths_prices_and_escaped_quotes_stay(text):
    assert strip_markup(text) == text
