# Training, on a CPU or an NVIDIA GPU. torch and Warp bring their own CUDA. Build it from the repository's root.
FROM python:3.12-slim-bookworm

WORKDIR /opt/surefoot
COPY requirements/train.txt requirements/
RUN pip install --no-cache-dir --require-hashes --no-deps -r requirements/train.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . ./training

WORKDIR /work
ENTRYPOINT ["surefoot"]
CMD ["train", "--help"]
