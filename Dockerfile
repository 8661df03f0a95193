# docker build -t ergo:cpu .
# docker build -t ergo:cuda --target cuda .
#
# --build-arg ENCODERS=0 leaves the encoders out, and MODELS="NAME NAME" ships only those models.
# A graph of your own is served only with ERGO_API_KEY or ERGO_PUBLIC=1.
# docs/deployment.md has the rest.

# Its images must hold cuDNN 9.19 or later.
ARG CUDA_VERSION=13.2.1

FROM nvidia/cuda:${CUDA_VERSION}-cudnn-devel-ubuntu24.04 AS cuda-build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages deb
COPY . .
ARG MODELS
RUN make cuda && make deb

FROM nvidia/cuda:${CUDA_VERSION}-cudnn-runtime-ubuntu24.04 AS cuda
# With ERGO_DEVICE=auto, a container that was given no GPU would be slow and say nothing.
ENV ERGO_HOST=0.0.0.0 HF_HOME=/var/cache/ergo ERGO_DEVICE=cuda CUDA_CACHE_PATH=/tmp/nv
ARG ENCODERS=1
RUN --mount=from=cuda-build,source=/src,target=/mnt /mnt/docker/setup-image /mnt/build/ergo_*.deb
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m CMD ["ergo", "check"]
ENTRYPOINT ["ergo"]
CMD ["serve"]

FROM debian:bookworm-slim AS cpu-build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages deb
COPY . .
ARG MODELS
RUN make deb

# Last, so that it is the default.
FROM debian:bookworm-slim AS cpu
ENV ERGO_HOST=0.0.0.0 HF_HOME=/var/cache/ergo
ARG ENCODERS=1
RUN --mount=from=cpu-build,source=/src,target=/mnt /mnt/docker/setup-image /mnt/build/ergo_*.deb
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m CMD ["ergo", "check"]
ENTRYPOINT ["ergo"]
CMD ["serve"]
