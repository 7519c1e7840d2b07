# Build it from the repository's root. For the hub, add --build-arg EXTRAS='[trainer]'.
FROM python:3.11-slim AS build
ARG EXTRAS="[opcua]"
COPY . /source
RUN python -m venv /opt/plantwatch \
 && /opt/plantwatch/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source${EXTRAS}"

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /var/lib/plantwatch --create-home plantwatch
COPY --from=build /opt/plantwatch /opt/plantwatch
ENV PATH=/opt/plantwatch/bin:$PATH OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
USER plantwatch
WORKDIR /var/lib/plantwatch
CMD ["plantwatch", "run", "--config", "/etc/plantwatch/agent.yaml"]
