"""What a `.env` holds beside its secrets stays readable, since the code and its errors say it too."""

import pytest

from silkline.runtime.privacy import secrets_in_files


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("TARGET=SalePrice", False),
        ("MODEL_NAME=bert-base-uncased", False),
        ("AWS_REGION=us-east-1", False),
        ("SORT_KEY=timestamp", False),
        ("SORT_KEY=x7Kp29vQz1", True),
        ("PRIMARY_KEY=timestamp", True),
        ("MODEL_KEY=bert-base-uncased", True),
        ("TARGET=me:hunter22@db", True),
        ("DB=hunter2222x", True),
    ],
)
def test_a_name_of_a_column_or_model_is_no_secret(tmp_path, line, is_secret):
    (tmp_path / ".env").write_text(line)
    assert (line.partition("=")[2] in secrets_in_files(str(tmp_path))) == is_secret
