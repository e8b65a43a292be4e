version: v2
inputs:
  - directory: ../proto
    paths: [../proto/lexent/v1]
plugins:
  - local: protoc-gen-es
    out: typescript/src/generated
    opt: [target=ts, import_extension=js]
  - local: protoc-gen-go
    out: go
    opt: module=lexent
  - local: protoc-gen-go-grpc
    out: go
    opt: module=lexent
