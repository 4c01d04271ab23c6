FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/flipflop && /opt/flipflop/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home flipflop && install -d -o flipflop -g flipflop -m 700 /data /secrets
COPY --from=build /opt/flipflop /opt/flipflop
ENV PATH=/opt/flipflop/bin:$PATH FLIPFLOP_DATA=/data PYTHONUNBUFFERED=1
USER flipflop
WORKDIR /data
EXPOSE 8000
CMD ["flipflop", "serve", "--host", "0.0.0.0"]
