ARG NODE_IMAGE=node:22-bookworm-slim
ARG RUST_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${NODE_IMAGE} AS page
WORKDIR /build/web
COPY web/package.json web/package-lock.json ./
RUN npm ci
COPY openapi /build/openapi
COPY web ./
RUN npm run build

FROM ${RUST_IMAGE} AS service
WORKDIR /build
ENV SQLX_OFFLINE=true
# The dependencies get a layer of their own, which a change to the sources leaves cached.
COPY Cargo.toml Cargo.lock ./
RUN mkdir -p src/bin \
    && touch src/lib.rs \
    && echo 'fn main() {}' | tee src/main.rs > src/bin/kibitz-uci.rs \
    && cargo build --release --locked \
    && cargo clean --release --package kibitz \
    && rm -r src
COPY migrations migrations
COPY models models
COPY src src
RUN cargo build --release --locked

FROM ${RUNTIME_IMAGE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home kibitz
COPY --from=service /build/target/release/kibitz /build/target/release/kibitz-uci /usr/local/bin/
COPY --from=page /build/web/dist /usr/share/kibitz/web
USER 10001
ENV HOME=/home/kibitz KIBITZ_LISTEN=0.0.0.0:8080 KIBITZ_WEB_DIR=/usr/share/kibitz/web
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s CMD ["curl", "-fsS", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["kibitz"]
