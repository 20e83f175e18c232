import pytest
from stock.app import create_app


@pytest.fixture
def client():
    return create_app().test_client()


def test_a_delivery_adds_an_item(client):
    assert client.put("/items/tea", json={"count": 3}).status_code == 201


def test_a_sale_lowers_the_stock(client):
    client.put("/items/tea", json={"count": 3})
    response = client.post("/items/tea/sales", json={"count": 1})
    assert response.json["count"] == 2


@pytest.mark.parametrize(("name", "status"), [("tea", 409), ("coffee", 404)])
def test_a_sale_is_refused(client, name, status):
    client.put("/items/tea", json={"count": 3})
    assert client.post(f"/items/{name}/sales", json={"count": 10}).status_code == status
