# Build from the repository's root: docker build --file docker/Dockerfile --tag cleanclust .
FROM python:3.11-slim-bookworm AS build

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY client client
COPY ingest ingest
COPY server server
# Bytecode and the libraries' own test data would add over a third to the size.
RUN python -m venv --without-pip /opt/cleanclust \
	&& python -m pip --python /opt/cleanclust/bin/python install --no-cache-dir --no-compile \
		--constraint constraints.txt '.[dask]' \
	&& rm -r /opt/cleanclust/lib/*/site-packages/goatools/test_data /opt/cleanclust/lib/*/site-packages/pandas/tests
COPY docker/start-cleanclust docker/cleanclust-health /opt/cleanclust/bin/

FROM python:3.11-slim-bookworm

RUN useradd --no-log-init --uid 10001 --user-group --home-dir /data cleanclust \
	&& install --directory --owner cleanclust --group cleanclust --mode 700 /data
COPY --from=build /opt/cleanclust /opt/cleanclust

# All that is ever written goes to /data, compiled code too, so the rest can be read-only.
ENV PATH=/opt/cleanclust/bin:$PATH \
	HOME=/data \
	PYTHONPYCACHEPREFIX=/data/.cache/python \
	NUMBA_CACHE_DIR=/data/.cache/numba \
	CLEANCLUST_STORE=/data/lab.duckdb \
	CLEANCLUST_HOST=0.0.0.0 \
	CLEANCLUST_WEB_PORT=8443

USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 50051 8443
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["cleanclust-health"]
CMD ["start-cleanclust"]
