"""Tokens, roles, TLS, and what never leaks."""

import json
import os
from contextlib import suppress

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

import cleanclust
from cleanclust.contract import all_services, job_methods
from cleanclust.v1 import common_pb2
from tests import small_lab
from tests.servers import run_cli, serving

METHODS = [method for service in all_services() for method in service.methods]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("access") / "lab.duckdb"


@pytest.fixture(scope="module")
def served(store):
    with serving(store, env={"CLEANCLUST_LOG_LEVEL": "debug"}) as served:
        yield served


@pytest.fixture(scope="module")
def admin(served):
    with cleanclust.connect(served.address, token=served.token) as lab:
        yield lab


@pytest.fixture(scope="module")
def tokens(admin):
    roles = {"rita": "reader", "ana": "analyst", "ben": "analyst"}
    return {name: admin.create_token(name, role=role) for name, role in roles.items()}


@pytest.fixture(scope="module")
def channel(served):
    with grpc.insecure_channel(
        served.address.removeprefix("grpc://"), [("grpc.enable_http_proxy", 0)]
    ) as channel:
        yield channel


def status_of(channel, method, token):
    """The status of a call with an empty request."""
    call = channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
    replies = call(iter([b""]), metadata=[("authorization", f"Bearer {token}")] if token else [])
    with suppress(grpc.RpcError):
        list(replies)
    return replies.code()


def least_role(method):
    return method.GetOptions().Extensions[common_pb2.role]


def test_every_rpc_needs_a_token_and_its_role(channel, tokens):
    for method in METHODS:
        for token in (None, "cc_wrong"):
            assert status_of(channel, method, token) == grpc.StatusCode.UNAUTHENTICATED, method.name
        for name, role in (("rita", common_pb2.ROLE_READER), ("ana", common_pb2.ROLE_ANALYST)):
            status = status_of(channel, method, tokens[name])
            assert (status == grpc.StatusCode.PERMISSION_DENIED) == (least_role(method) > role), method.name
            assert status not in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN), method.name


def test_a_reader_can_queue_no_job():
    for method in job_methods().values():
        assert least_role(method) > common_pb2.ROLE_READER, method.name


def test_health_is_open_and_reflection_is_not(channel, tokens):
    health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    reflect = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
    ask = [reflection_pb2.ServerReflectionRequest(list_services="")]
    assert reflect(iter(ask)).code() == grpc.StatusCode.UNAUTHENTICATED
    [reply] = reflect(iter(ask), metadata=[("authorization", f"Bearer {tokens['rita']}")])
    assert {s.name for s in reply.list_services_response.service} > {s.full_name for s in all_services()}


def test_results_name_their_maker_and_only_they_or_an_admin_remove_them(served, admin, tokens):
    with (
        cleanclust.connect(served.address, token=tokens["ana"]) as ana,
        cleanclust.connect(served.address, token=tokens["ben"]) as ben,
    ):
        tree = small_lab.fill(ana)
        assert tree.created_by == "ana"
        with pytest.raises(cleanclust.PermissionDenied, match="another name"):
            ana.import_sets("go", small_lab.gene_sets(), species="human")
        job = small_lab.endless_job(ana)
        with pytest.raises(cleanclust.PermissionDenied, match="ana"):
            ben.job(job.id).cancel()
        admin.job(job.id).cancel()
        with pytest.raises(cleanclust.PermissionDenied, match="ana"):
            ben.delete(tree.id, confirm=True)
        scores = ben.clean(tree, sets="small", permutations=0)
        with pytest.raises(cleanclust.PermissionDenied, match="ben"):
            ana.delete(tree, confirm=True)
        assert admin.delete(tree, confirm=True) == [tree.id, scores.id]


def test_a_revoked_token_stops_working_at_once(served, admin):
    with cleanclust.connect(served.address, token=admin.create_token("leaver")) as lab:
        admin.revoke_token("leaver")
        with pytest.raises(cleanclust.Unauthenticated, match="revoked"):
            lab.datasets()


def test_no_secret_or_path_is_in_the_log_or_the_store(store, served, admin, tokens, tmp_path):
    log = store.with_name("lab.duckdb.log").read_text()
    assert {json.loads(line)["event"] for line in log.splitlines()} >= {"serving", "token created", "call"}
    assert str(store.parent) not in log
    backup = admin.backup(tmp_path / "backup").read_bytes()
    for secret in [served.token, *tokens.values()]:
        assert secret not in log
        assert secret.encode() not in backup


def test_a_fault_of_the_server_shows_no_path(new_store, new_lab):
    scratch = new_store.with_name("lab.duckdb.scratch")
    (scratch / "uploads").rename(scratch / "elsewhere")
    with pytest.raises(cleanclust.Error, match="Its log has the details") as caught:
        new_lab.import_dataset("small", small_lab.expression(), species="human")
    log = new_store.with_name("lab.duckdb.log").read_text()
    assert "FileNotFoundError" in log
    assert os.sep not in str(caught.value) + log


def test_other_addresses_need_tls(new_store):
    refused = run_cli("serve", "--store", new_store, "--host", "0.0.0.0", check=False)
    assert refused.returncode == 1
    assert "cleanclust certificate" in refused.stderr
    with pytest.raises(cleanclust.InvalidInput, match="unencrypted"):
        cleanclust.connect("grpc://lab.invalid:50051", token="cc_secret")


def test_a_made_certificate_serves_tls(new_store, tmp_path):
    run_cli("certificate", "localhost", "127.0.0.1", "--out", tmp_path)
    certificate, key = tmp_path / "cleanclust.crt", tmp_path / "cleanclust.key"
    assert key.stat().st_mode & 0o077 == 0
    with serving(new_store, "--tls-certificate", certificate, "--tls-key", key) as served:
        with cleanclust.connect(served.address, token=served.token, certificate=certificate) as lab:
            assert served.address.startswith("grpcs://")
            assert lab.status()["user"] == "admin"
        with pytest.raises(cleanclust.Unavailable, match="certificate"):
            cleanclust.connect(served.address, token=served.token)
