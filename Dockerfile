FROM python:3.11-slim

# Add `whisper` to transcribe audio, or `ja` for Japanese: docker build --build-arg EXTRAS=postgres,whisper .
ARG EXTRAS=postgres
COPY . /opt/source
RUN python3 -m venv /opt/saidwhen \
    && /opt/saidwhen/bin/pip install --quiet --no-cache-dir --constraint /opt/source/constraints.txt "/opt/source[$EXTRAS]" \
    && install -d -o 10001 -g 10001 /data

# The search code is compiled for the processor at the first start, and kept in the volume.
ENV PATH=/opt/saidwhen/bin:$PATH HOME=/data NUMBA_CACHE_DIR=/data/.cache/numba SAIDWHEN_DB=/data/saidwhen.db
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000

HEALTHCHECK --interval=30s --timeout=15s --start-period=5m \
    CMD ["python", "-c", "import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"]

# It refuses to start without SAIDWHEN_API_KEY.
CMD ["saidwhen", "serve", "--host", "0.0.0.0", "--port", "8000"]
