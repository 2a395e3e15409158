# From the top of the repository:  docker build -f deploy/Dockerfile -t kubridge .
# deploy/image-archive builds the last stage alone, with a folder in place of the stage `build`.

FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo build --locked --release -p kubridge && deploy/image-root target/release/kubridge /image LICENSE

FROM scratch
COPY --from=build /image/root /
COPY --from=build --chown=65532:65532 /image/data /var/lib/kubridge
USER 65532:65532
ENV KUBRIDGE_LISTEN=0.0.0.0:8642 KUBRIDGE_DATA_DIR=/var/lib/kubridge
EXPOSE 8642
ENTRYPOINT ["/kubridge"]
