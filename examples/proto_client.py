"""A client made from the proto files alone: uploads a table, clusters its genes, and prints the tree.

It needs only `pip install grpcio-tools pyarrow`, and does what a client in Go, R or Java would do.
Usage: CLEANCLUST_TOKEN=... python proto_client.py HOST:PORT NAME TABLE [CERTIFICATE]
"""

import json
import os
import sys
from pathlib import Path

import grpc
import pyarrow as pa

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "proto"))
common = grpc.protos("cleanclust/v1/common.proto")
record, record_rpc = grpc.protos_and_services("cleanclust/v1/record.proto")
job, job_rpc = grpc.protos_and_services("cleanclust/v1/job.proto")
dataset, dataset_rpc = grpc.protos_and_services("cleanclust/v1/dataset.proto")
clustering, clustering_rpc = grpc.protos_and_services("cleanclust/v1/clustering.proto")

TOKEN = [("authorization", f"Bearer {os.environ['CLEANCLUST_TOKEN']}")]


def upload(channel, path):
    with path.open("rb") as file:
        pieces = (job.UploadRequest(data=data) for data in iter(lambda: file.read(1 << 20), b""))
        reply = job_rpc.UploadServiceStub(channel).Upload(pieces, metadata=TOKEN)
    return common.File(id=reply.id, name=path.name)


def finished(channel, queued):
    *_, last = job_rpc.JobServiceStub(channel).WatchJob(job.WatchJobRequest(id=queued.job.id), metadata=TOKEN)
    if last.job.state != job.JOB_STATE_DONE:
        sys.exit(f"{last.job.error_status}: {last.job.error_message}")
    return last.job


def read_table(channel, owner, table):
    """The values of each column, by name."""
    request = record.ReadTableRequest(id=owner, table=table)
    replies = record_rpc.RecordServiceStub(channel).ReadTable(request, metadata=TOKEN)
    return pa.ipc.open_stream(b"".join(reply.piece.data for reply in replies)).read_all().to_pydict()


def main(address, name, table, certificate=None):
    if certificate:
        channel = grpc.secure_channel(address, grpc.ssl_channel_credentials(Path(certificate).read_bytes()))
    else:
        channel = grpc.insecure_channel(address)
    with channel:
        expression = upload(channel, Path(table))
        request = dataset.ImportDatasetRequest(name=name, expression=expression, species="human")
        finished(channel, dataset_rpc.DatasetServiceStub(channel).ImportDataset(request, metadata=TOKEN))

        # Fields that are left unset take the server's defaults, as they do in every client.
        request = clustering.ClusterRequest(dataset=name)
        queued = clustering_rpc.ClusteringServiceStub(channel).Cluster(request, metadata=TOKEN)
        result = finished(channel, queued).result
        for note in result.notes:
            print(note.message, file=sys.stderr)
        json.dump(
            {table: read_table(channel, result.id, table) for table in ("genes", "linkage")}, sys.stdout
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
