"""The ways into each library that reach the outside world. The rest of a library stays real."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from .lazy import Fake

_VERBS = "get post put patch delete head options request"
_BLOBS = " ".join(f"{name}Client {name}Client.from_connection_string" for name in ("BlobService", "Container", "Blob"))
ENTRIES = {
    "requests": f"{_VERBS} Session session",
    "httpx": f"{_VERBS} stream Client AsyncClient",
    "urllib.request": "urlopen urlretrieve build_opener",
    "aiohttp": "ClientSession request",
    "subprocess": "run call check_call check_output getoutput getstatusoutput Popen",
    "asyncio": "create_subprocess_exec create_subprocess_shell",
    "os": "system popen",
    "smtplib": "SMTP SMTP_SSL",
    "ftplib": "FTP FTP_TLS",
    "sqlite3": "connect",
    "psycopg": "connect Connection.connect AsyncConnection.connect",
    "psycopg_pool": "ConnectionPool AsyncConnectionPool",
    "psycopg2": "connect",
    "psycopg2.pool": "SimpleConnectionPool ThreadedConnectionPool",
    "psycopg2.extras": "execute_values execute_batch",
    "pymysql": "connect",
    "pyodbc": "connect",
    "asyncpg": "connect create_pool",
    "sqlalchemy": (
        "create_engine inspect MetaData.create_all MetaData.drop_all MetaData.reflect Table.create Table.drop"
    ),
    "sqlalchemy.orm": "Session sessionmaker scoped_session",
    "sqlalchemy.ext.asyncio": "create_async_engine AsyncSession async_sessionmaker",
    "pandas": "read_sql read_sql_query read_sql_table DataFrame json_normalize DataFrame.to_sql",
    "pymongo": "MongoClient AsyncMongoClient",
    "redis": "Redis from_url Redis.from_url",
    "redis.asyncio": "Redis from_url Redis.from_url",
    "boto3": "client resource Session",
    "google.cloud.storage": "Client Client.from_service_account_json Client.create_anonymous_client",
    "google.oauth2.service_account": "Credentials.from_service_account_file",
    "azure.storage.blob": _BLOBS,
    "azure.storage.blob.aio": _BLOBS,
    "openai": "OpenAI AsyncOpenAI AzureOpenAI AsyncAzureOpenAI",
    "openai._module_client": "_load_client",  # behind `openai.chat`
    "anthropic": "Anthropic AsyncAnthropic",
    "paramiko": "SSHClient Transport SFTPClient.from_transport PKey.from_private_key_file PKey.from_path",
    "kafka": "KafkaProducer KafkaConsumer KafkaAdminClient",
    "pika": "BlockingConnection",
    "elasticsearch": "Elasticsearch AsyncElasticsearch",
    "elasticsearch.helpers": "bulk scan streaming_bulk parallel_bulk async_bulk async_scan",
    "docker": "from_env DockerClient APIClient",
    "builtins": "input",
    "getpass": "getpass",
}
# These are faked for other libraries too. The drivers connect in C, where the guard cannot stop them.
FOR_ANY_CALLER = ("psycopg.", "psycopg2.connect", "pyodbc.", "openai._module_client.")

Condition = Callable[[list[Any]], bool]  # of a call's arguments


def has_a_url(arguments: list[Any]) -> bool:
    return any(isinstance(one, str) and "://" in one for one in arguments)


def _has_a_fake(arguments: list[Any]) -> bool:
    return any(type(one) is Fake for one in arguments)


def _is_on_disk(arguments: list[Any]) -> bool:
    name = os.fsdecode(arguments[0]) if arguments else ""
    return bool(name) and ":memory:" not in name and "mode=memory" not in name


def _is_a_real_database(arguments: list[Any]) -> bool:
    address = str(arguments[0]) if arguments else ""
    return not address.startswith("sqlite") or _is_on_disk([address.partition("://")[2].lstrip("/")])


def condition_for(entry: str) -> Condition:
    """Databases in memory work for real, and so does whatever is built on them."""
    if entry == "sqlite3.connect":
        return _is_on_disk
    if entry.startswith("sqlalchemy."):
        return _is_a_real_database if entry.endswith("_engine") else _has_a_fake
    if entry.startswith("pandas."):
        return (lambda given: _has_a_fake(given) or has_a_url(given[1:])) if "sql" in entry else _has_a_fake
    return lambda _: True
