# shellcheck shell=bash
# Installs the generators, linters and test tools under target/tools, and puts them on the path.
# Source it from the repository's root. It needs python3, npm and go.

tools=$PWD/target/tools
export PATH=$tools/python/bin:$tools/go:$PWD/clients/typescript/node_modules/.bin:$PATH

wanted=$(cat scripts/{tools.sh,requirements.txt} clients/typescript/package-lock.json | cksum)
if [[ ! -f $tools/installed || $(<"$tools/installed") != "$wanted" ]]; then
    python3 -m venv "$tools/python"
    pip install --quiet --no-compile --requirement scripts/requirements.txt --editable clients/python
    npm ci --silent --prefix clients/typescript
    GOBIN=$tools/go go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
    GOBIN=$tools/go go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
    GOBIN=$tools/go go install honnef.co/go/tools/cmd/staticcheck@v0.8.2
    # conda-forge has spaCy's own model, which its makers do not put on PyPI.
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --no-deps --prefix "$tools/spacy" --channel conda-forge spacy-model-en_core_web_sm
        echo "$tools/spacy" >"$(python -c 'import site; print(site.getsitepackages()[0])')/model.pth"
    else
        python -m spacy download en_core_web_sm
    fi
    echo "$wanted" >"$tools/installed"
fi
