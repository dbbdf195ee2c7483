import pytest

from betools.session.privacy import is_secret

SECRETS = ".env .ENV .env.production .env.test.local id_rsa id_ed25519_work tls.pem www.example.com.key a.p12"
OTHERS = ".env.example .env.local.sample .env.dist .environment env.py id_rsa.pub id_rsa.py key.py .env/a.py"


@pytest.mark.parametrize("name", SECRETS.split())
def test_secret(name):
    assert is_secret(f"/project/{name}")


@pytest.mark.parametrize("name", OTHERS.split())
def test_not_secret(name):
    assert not is_secret(f"/project/{name}")
