ARG BUILD_IMAGE=rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built

FROM ${RUNTIME_IMAGE}
COPY --from=build /built/bin/guessd /usr/local/bin/guessd
RUN useradd --uid 10001 --no-create-home guessd \
    && install --directory --owner guessd --mode 700 /lab /lab/guessd-data
USER guessd
# Every subcommand finds its default data folder here.
WORKDIR /lab
ENV GUESSD_LISTEN=0.0.0.0:4242 GUESSD_WEB=0.0.0.0:8080
EXPOSE 4242 8080 8081
# The image has no HTTP client, but bash can open a socket.
HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
    CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -qx ok <&3"]
# With no shell in between, SIGTERM reaches the server.
ENTRYPOINT ["guessd"]
CMD ["serve"]
