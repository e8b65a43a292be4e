"""A real standalone master with two workers."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession
from pyspark.sql.functions import spark_partition_id, udf

from harness import ENVIRONMENT, examples, free_address
from lexent.spark import entail, paraphrase, substitute

NOUNS = ["poodle", "sofa", "violin", "truck", "cottage", "parrot"]
GOOD = [
    (n, f"🙂 Buyer {n} purchased a big {NOUNS[n % 6]}.", "purchased", "Someone bought something.")
    for n in range(96)
]
BAD = [
    (100, None, "big", "It is."),
    (101, "It is big.", "absent", " "),
    (102, "a " * (3 << 20), "a", "It is."),
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("spark"), Path(pyspark.__file__).parent
    master = free_address()
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    os.environ.update(variables)

    def start(role, *arguments):
        command = [
            home / "bin/spark-class",
            f"org.apache.spark.deploy.{role}",
            "--host",
            "127.0.0.1",
            "--webui-port",
            "0",
        ]
        return subprocess.Popen(
            [*command, *arguments], env=ENVIRONMENT | variables, start_new_session=True
        )

    nodes = [start("master.Master", "--port", master.split(":")[1])]
    for name in "ab":
        nodes.append(
            start(
                "worker.Worker",
                "--cores",
                "1",
                "--memory",
                "1g",
                "--work-dir",
                folder / name,
                f"spark://{master}",
            )
        )
    settings = {
        "spark.ui.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
    }
    spark = SparkSession.builder.master(f"spark://{master}").config(map=settings).getOrCreate()
    yield spark, nodes[1:]
    spark.stop()
    for node in nodes:
        if node.poll() is None:
            os.killpg(node.pid, signal.SIGKILL)


def table(spark):
    return spark.createDataFrame(GOOD + BAD, "id int, text string, word string, claim string")


def answers(rows, server):
    columns = [
        substitute("text", "word", server=server, limit=3),
        entail("text", "claim", server=server),
        paraphrase("text", server=server, level="one_pass", seed=7),
    ]
    return sorted(rows.select("id", *columns).collect())


@pytest.fixture(scope="module")
def expected(cluster, address):
    return answers(table(cluster[0]), address)


def test_good_rows_are_answered_and_bad_ones_say_why(expected):
    for row in expected[: len(GOOD)]:
        assert "bought a big" in row.substitute.rewritten and row.entail.entailed
        assert (row.substitute.lemma, row.substitute.part_of_speech) == ("purchase", "verb")
        assert row.paraphrase.variants and not row.paraphrase.error
    null, wrong, huge = expected[len(GOOD) :]
    assert "null" in null.entail.error and null.entail.entailed is None
    assert "not in the text" in wrong.substitute.error and "hypothesis" in wrong.entail.error
    assert "OUT_OF_RANGE" in huge.paraphrase.error


def test_a_target_may_be_a_span(cluster, address):
    spans = cluster[0].createDataFrame(
        [("🙂 a big room", (4, 7)), ("big", None)], "text string, at struct<start: int, end: int>"
    )
    good, bad = spans.select(substitute("text", "at", server=address)).collect()
    assert "large" in good.substitute.substitutes and bad.substitute.error


def test_the_example_of_the_manual_runs(cluster, address, capsys):
    (_, _, code), (_, _, output) = examples("docs/platforms.md", "Apache Spark")
    exec(code.replace("127.0.0.1:50051", address), {"spark": cluster[0]})  # noqa: S102
    assert capsys.readouterr().out.strip() == output.strip()


def test_servers_on_the_executors_give_the_same_rows(cluster, expected):
    assert answers(table(cluster[0]), "local") == expected


def test_a_worker_killed_in_the_middle_changes_no_row(cluster, expected, address, tmp_path):
    spark, workers = cluster

    @udf("boolean")
    def note(partition):
        with open(tmp_path / "starts", "a") as file:
            print(partition, os.getsid(0), file=file)
        return True

    def starts():
        path = tmp_path / "starts"
        return list(dict.fromkeys(path.read_text().splitlines())) if path.exists() else []

    def kill():
        # Once the second worker has begun a later partition, so that it dies at work.
        while not any(line.endswith(f" {workers[1].pid}") for line in starts()[2:]):
            time.sleep(0.02)
        subprocess.run(["pkill", "-KILL", "--session", str(workers[1].pid)], check=True)

    threading.Thread(target=kill, daemon=True).start()
    rows = spark.createDataFrame(spark.sparkContext.parallelize(GOOD + BAD, 8), table(spark).schema)
    assert answers(rows.filter(note(spark_partition_id())), address) == expected
    assert workers[1].wait() == -signal.SIGKILL
    partitions = [line.split()[0] for line in starts()]
    assert len(partitions) > len(set(partitions)), "no partition ran twice"
