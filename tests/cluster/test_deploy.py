"""The image and the manifests, as far as they can be checked with no container engine."""

import re
import subprocess

import grpc
import kubernetes_validate
import yaml

import lexent
from harness import ENVIRONMENT, ROOT, free_address

MANIFESTS = list(yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text()))


def test_the_manifests_fit_the_schemas():
    for manifest in MANIFESTS:
        kubernetes_validate.validate(manifest, "1.32", strict=True)


def test_a_server_with_the_images_files_and_settings_passes_its_probes(tmp_path):
    [container] = MANIFESTS[0]["spec"]["template"]["spec"]["containers"]
    variables = dict(re.findall(r"ENV (LEXENT\w+)=(.*)", (ROOT / "deploy/Dockerfile").read_text()))
    variables |= {own["name"]: own["value"] for own in container["env"]}
    (tmp_path / "keys").write_text("test-key")
    (tmp_path / "resources").symlink_to(ENVIRONMENT["LEXENT_HOME"] + "/resources")
    ports = {own["containerPort"]: free_address() for own in container["ports"]}
    stand_ins = {f"0.0.0.0:{port}": address for port, address in ports.items()}
    stand_ins |= {"/var/lib/lexent": str(tmp_path), "/etc/lexent/keys": str(tmp_path / "keys")}
    # With no home folder, it has no model cache either.
    environment = {name: stand_ins.get(value, value) for name, value in variables.items()} | {
        "HOME": "/nonexistent"
    }

    command = [ROOT / "target/release/lexent", "serve", "--attached"]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE):
        for probe in (
            container[f"{kind}Probe"]["grpc"] for kind in ("startup", "liveness", "readiness")
        ):
            check = grpc.insecure_channel(ports[probe["port"]]).unary_unary(
                "/grpc.health.v1.Health/Check"
            )
            name = probe.get("service", "").encode()
            serving = b"\x08\x01"
            assert (
                check(bytes([0x0A, len(name)]) + name, wait_for_ready=True, timeout=60) == serving
            )
        assert (
            lexent.Client(ports[50051], key="test-key")
            .entail("A poodle sleeps.", "A dog sleeps.")
            .entailed
        )
