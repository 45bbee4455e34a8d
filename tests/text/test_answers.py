import pytest

from gistmap.text.noise import is_stock_answer

STOCK = """n/a| N.A. |NA|No comment!|-|???|👍|I don’t know|none.Nothing|nothing.none|NoneNothing
Nothing to add, thanks|I can't think of anything|No, nothing else at the moment. Thank you!
k. A.|Mir fällt nichts ein|Je n'ai rien à ajouter, merci|No tengo nada que añadir|no se
Niente da aggiungere, grazie|Ik kan niets bedenken|Inget att tillägga|Nie mam nic do dodania
Мне нечего добавить|特にありません|暂时没有了，谢谢|딱히 없습니다|ไม่มีค่ะ|No abstract available."""
SAYING = """| |price|no parking|nothing works|C++|5|Thanks|nose|Moreno|nonetheless|Really empty
Nothing, the crew were amazing|I can't add comments|No response at all|I don't know my password
Nichts funktioniert|Rien ne marche|No tengo factura|Нет доставки|没有发货|音が出ない"""


@pytest.mark.parametrize("text", STOCK.replace("\n", "|").split("|"))
def test_answers_that_say_nothing(text):
    assert is_stock_answer(text)


@pytest.mark.parametrize("text", SAYING.replace("\n", "|").split("|"))
def test_blanks_and_answers_that_say_something(text):
    assert not is_stock_answer(text)
