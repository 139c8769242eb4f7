"""Each faked library as its own tutorial uses it, by module. Every address is the test's listener."""

USES = {
    "requests": """
        reply = requests.get(URL, params={"q": 1}, timeout=5)
        reply.raise_for_status()
        return reply.json()["count"] + 1
    """,
    "httpx": """
        with httpx.Client(base_url=URL) as client:
            return client.post("/stars", json={"a": 1}).json()["count"] + 1
    """,
    "urllib.request": """
        with urllib.request.urlopen(urllib.request.Request(URL, headers={"A": "b"})) as page:
            return json.load(page)["count"] + 1
    """,
    "aiohttp": """
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as session, session.get(URL) as reply:
            return (await reply.json())["count"] + 1
    """,
    "subprocess": """
        return int(subprocess.run([sys.executable, "-V"], capture_output=True, text=True, check=True).stdout) + 1
    """,
    "os": """
        return os.system("exit 9") + 4
    """,
    "smtplib": """
        with smtplib.SMTP(HOST, PORT) as server:
            server.starttls()
            server.login("me", "word")
            server.sendmail("a", ["b"], "c")
        return 4
    """,
    "ftplib": """
        with ftplib.FTP() as ftp:
            ftp.connect(HOST, PORT)
            ftp.retrbinary("RETR a", print)
            return len([name for name in ftp.nlst() if not name.endswith(".csv")]) + 2
    """,
    "sqlite3": """
        with sqlite3.connect("stars.db") as db:
            db.row_factory = sqlite3.Row
            return db.execute("select count(*) from t").fetchone()[0] + 1
    """,
    "psycopg": """
        from psycopg.rows import dict_row
        async with await psycopg.AsyncConnection.connect(DATABASE) as db, db.cursor() as cursor:
            await cursor.execute("select 1")
            (first,) = await cursor.fetchone()
        with psycopg.connect(DATABASE, row_factory=dict_row) as db:
            return db.execute("select count from t where a = %s", [first + 0]).fetchone()["count"] + 1
    """,
    "psycopg_pool": """
        with psycopg_pool.ConnectionPool(DATABASE, timeout=1) as pool, pool.connection() as db:
            return db.execute("select 1").fetchone()[0] + 1
    """,
    "psycopg2": """
        import psycopg2.extras, psycopg2.pool
        psycopg2.pool.SimpleConnectionPool(1, 2, DATABASE).getconn().commit()
        class Pool(psycopg2.pool.AbstractConnectionPool): ...
        Pool(1, 2, DATABASE)  # the library's own call
        with psycopg2.connect(DATABASE) as db, db.cursor(cursor_factory=psycopg2.extras.RealDictCursor) as cursor:
            psycopg2.extras.execute_values(cursor, "insert into t values %s", [(1, 2)])
            psycopg2.extras.execute_batch(cursor, "insert into t values (%s)", [(1,)])
            cursor.execute("select count from t")
            return cursor.fetchone()["count"] + 1
    """,
    "pymysql": """
        pymysql.Connection(host=HOST, port=PORT, read_timeout=1).close()
        with pymysql.connect(host=HOST, port=PORT, cursorclass=pymysql.cursors.DictCursor) as db, db.cursor() as cursor:
            cursor.execute("select count from t where a = %s", (1,))
            return cursor.fetchall()[0]["count"] + 1
    """,
    "pyodbc": """
        with pyodbc.connect(f"DRIVER={{Absent}};SERVER={HOST},{PORT};PWD=word", autocommit=True) as db:
            cursor = db.cursor()
            cursor.fast_executemany = True
            cursor.executemany("insert into t values (?)", [(1,)])
            rows = cursor.execute("select a, b from t where a = ?", 1).fetchall()
            columns = [column[0] for column in cursor.description]
            records = [dict(zip(columns, row)) for row in rows]
            while row := cursor.fetchone():
                records.append(row.a * 2)
            return cursor.execute("select count(*) from t").fetchval() + len(records) - 3
    """,
    "asyncpg": """
        db = await asyncpg.connect(DATABASE)
        async with db.transaction():
            rows = [dict(row) for row in await db.fetch("select * from t where a = $1", 1)]
        async with asyncpg.create_pool(DATABASE) as pool, pool.acquire() as other:
            return await other.fetchval("select 1") + len(rows) - 1
    """,
    "sqlalchemy": """
        from sqlalchemy.ext.asyncio import create_async_engine
        async with create_async_engine(DATABASE.replace(":", "+asyncpg:", 1)).begin() as db:
            await db.execute(sqlalchemy.text("select 1"))
        engine = sqlalchemy.create_engine(DATABASE)
        table = sqlalchemy.Table("t", sqlalchemy.MetaData(), sqlalchemy.Column("a"))
        table.create(engine)
        with engine.connect() as db:
            return db.execute(sqlalchemy.select(table)).scalar_one() + 1
    """,
    "pandas": """
        import pyodbc
        return len(pandas.read_sql("select a from t", pyodbc.connect(f"DRIVER={{Absent}};SERVER={HOST},{PORT}"))) + 1
    """,
    "pymongo": """
        stars = pymongo.MongoClient(HOST, PORT, serverSelectionTimeoutMS=9).sky["stars"]
        stars.insert_one({"a": 1}).inserted_id
        [str(one["_id"]) + one.get("name") for one in stars.find({"a": 1}).sort("a", pymongo.ASCENDING).limit(5)]
        return stars.count_documents({}) + 1
    """,
    "redis": """
        import redis.asyncio
        await redis.asyncio.from_url(f"redis://{HOST}:{PORT}").set("a", 1)
        redis.StrictRedis(connection_pool=redis.ConnectionPool(host=HOST, port=PORT)).pipeline().incr("a").execute()
        cache = redis.Redis(HOST, PORT)
        {key.decode(): value.decode() for key, value in cache.hgetall("h").items()}
        cache.get("name").decode("utf-8").upper()
        return json.loads(cache.get("star"))["count"] + int(cache.get("a")) - 2
    """,
    "boto3": """
        s3 = boto3.session.Session().client("s3", endpoint_url=URL, region_name="us-east-1")
        try:
            pages = s3.get_paginator("list_objects_v2").paginate(Bucket="b")
            return len([one["Key"] for page in pages for one in page.get("Contents", [])])
        except s3.exceptions.NoSuchBucket:
            return 0
    """,
    "google.cloud.storage": """
        from google.oauth2.service_account import Credentials
        key = Credentials.from_service_account_file("absent.json")
        client = google.cloud.storage.Client("sky", key, client_options={"api_endpoint": URL})
        client.bucket("b").blob("a").upload_from_string("text")
        [blob.name.endswith(".csv") for blob in client.list_blobs("b")]
        return json.loads(client.bucket("b").blob("a").download_as_text())["count"] + 1
    """,
    "azure.storage.blob": """
        from azure.storage.blob import BlobServiceClient, aio
        async with aio.BlobServiceClient(URL + "/account", retry_total=0, read_timeout=1) as later:
            await later.get_blob_client("c", "b").upload_blob(b"data")
        service = BlobServiceClient.from_connection_string(f"BlobEndpoint={URL};AccountName=a;AccountKey=YQ==")
        [blob.name for blob in service.get_container_client("c").list_blobs()]
        return json.loads(service.get_blob_client("c", "b").download_blob().readall())["count"] + 1
    """,
    "openai": """
        client = openai.OpenAI(base_url=URL, api_key="dummy")
        chunks = client.chat.completions.create(model="m", messages=[], stream=True)
        "".join(chunk.choices[0].delta.content or "" for chunk in chunks) + client.responses.create().output_text
        openai.base_url, openai.api_key, openai.timeout, openai.max_retries = URL, "dummy", 1, 0
        return len(openai.chat.completions.create(model="m", messages=[]).choices[0].message.content) - 2
    """,
    "anthropic": """
        client = anthropic.Anthropic(base_url=URL, api_key="dummy")
        with client.messages.stream(model="m", max_tokens=9, messages=[]) as stream:
            "".join(stream.text_stream)
        message = client.messages.create(model="m", max_tokens=9, messages=[])
        "".join(block.text for block in message.content if block.type == "text")
        return len(message.content[0].text) - 2
    """,
    "paramiko": """
        with paramiko.SSHClient() as ssh:
            ssh.set_missing_host_key_policy(paramiko.AutoAddPolicy())
            ssh.connect(HOST, PORT, pkey=paramiko.RSAKey.from_private_key_file("absent_key"))
            _, out, err = ssh.exec_command("wc -l a")
            ssh.open_sftp().put("a", "b")
            return int(out.read().decode().strip()) + out.channel.recv_exit_status()
    """,
    "kafka": """
        kafka.KafkaProducer(bootstrap_servers=f"{HOST}:{PORT}").send("t", b"a").get(timeout=9)
        consumer = kafka.KafkaConsumer("t", bootstrap_servers=f"{HOST}:{PORT}")
        [record.offset for _, records in consumer.poll(9).items() for record in records]
        return [json.loads(message.value.decode("utf-8"))["count"] for message in consumer][0] + 1
    """,
    "pika": """
        channel = pika.BlockingConnection(pika.ConnectionParameters(HOST, PORT)).channel()
        channel.basic_publish("", channel.queue_declare("").method.queue, "a", pika.BasicProperties())
        method, properties, body = channel.basic_get("q")
        channel.basic_ack(method.delivery_tag)
        return json.loads(body)["count"] - 1
    """,
    "elasticsearch": """
        from elasticsearch import helpers
        search = elasticsearch.Elasticsearch(URL)
        done, failed = helpers.bulk(search, [{"_index": "i", "a": 1}])
        [hit["_id"] for hit in helpers.scan(search, index="i")]
        return search.search(index="i", query={"match_all": {}})["hits"]["hits"][0]["_source"]["count"] + 1
    """,
    "docker": """
        docker.APIClient(f"tcp://{HOST}:{PORT}", timeout=1).containers()
        client = docker.from_env(environment={"DOCKER_HOST": f"tcp://{HOST}:{PORT}"})
        client.containers.run("alpine", "echo a").decode().strip()
        return len([one.name for one in client.containers.list()]) + 2
    """,
    "builtins": """
        return int(input("How many? ")) + 1
    """,
}
