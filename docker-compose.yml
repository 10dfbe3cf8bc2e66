# Put SAIDWHEN_API_KEY and POSTGRES_PASSWORD in a file named .env, then: docker compose up --detach
# docs/service.md has the details.
services:
  saidwhen:
    build:
      context: .
      args:
        EXTRAS: ${EXTRAS:-postgres}
    environment:
      SAIDWHEN_API_KEY: ${SAIDWHEN_API_KEY:?Set it in .env to 16 or more random characters}
      SAIDWHEN_READ_KEY: ${SAIDWHEN_READ_KEY:-}
      SAIDWHEN_DB: postgresql://saidwhen@postgres/saidwhen
      SAIDWHEN_DATA: /data
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env to a new password}
    ports:
      - ${LISTEN_ON:-127.0.0.1:8000}:8000
    volumes:
      - files:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: saidwhen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env to a new password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on a Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, saidwhen]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

volumes:
  files:
  database:
