name: cleanclust

x-common: &common
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-dask: &dask
  <<: *common
  profiles: [dask]
  # Dask runs whatever it is sent, so only the server can reach it.
  networks: [compute]
  healthcheck:
    disable: true

services:
  server:
    <<: *common
    environment:
      CERTIFICATE_NAMES: ${CERTIFICATE_NAMES:-}
      CLEANCLUST_SCHEDULER: ${CLEANCLUST_SCHEDULER:-}
    ports: ["${PUBLISH_ON:-127.0.0.1}:50051:50051", "${PUBLISH_ON:-127.0.0.1}:8443:8443"]
    volumes: ["data:/data"]
    networks: [default, compute]
    # Longer than the server's drain_seconds.
    stop_grace_period: 40s
    depends_on:
      scheduler:
        condition: service_started
        required: false

  scheduler:
    <<: *dask
    command: [dask, scheduler, --port, "8786", --no-dashboard]

  worker:
    <<: *dask
    command: [dask, worker, "tcp://scheduler:8786", --no-dashboard, --local-directory, /data]
    depends_on: [scheduler]
    deploy:
      replicas: 2

volumes:
  data:

networks:
  compute:
    internal: true
