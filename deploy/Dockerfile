# From the repository's root: docker build --file deploy/Dockerfile --tag lexent .

FROM rust:1-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends npm python3-pip \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN cargo build --release --locked \
    && mkdir /opt/lexent \
    && cp target/release/lexent target/release/liblexent_*.so /opt/lexent

# The data is in the image, so that a replica starts at once and downloads nothing.
ARG LANGUAGES=en
RUN LEXENT_HOME=/var/lib/lexent /opt/lexent/lexent pull --lang "$LANGUAGES" \
    && chmod -R a+rX /var/lib/lexent

FROM debian:bookworm-slim
COPY --from=build /opt/lexent /opt/lexent
COPY --from=build /var/lib/lexent/resources /var/lib/lexent/resources
ENV PATH=/opt/lexent:$PATH
ENV LEXENT_HOME=/var/lib/lexent
ENV LEXENT_OFFLINE=true
ENV LEXENT_LISTEN=0.0.0.0:50051
ENV LEXENT_MONITOR_LISTEN=0.0.0.0:50052
USER 65532:65532
EXPOSE 50051 50052
ENTRYPOINT ["lexent"]
CMD ["serve"]
