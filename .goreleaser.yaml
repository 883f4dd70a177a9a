# What `make dist` builds. It sets VERSION, TARGETS, and the commit's time, with which every file is dated.
version: 2
project_name: salient

snapshot:
  version_template: "{{ .Env.VERSION }}"

before:
  hooks:
    - sh -c 'rm -rf bin/extras && mkdir -p bin/extras/man bin/extras/completions'
    - sh -c '.ci/notices >bin/extras/NOTICES.txt && cat LICENSE bin/extras/NOTICES.txt >bin/extras/copyright'
    - go run -tags manual -ldflags '-X main.version={{ .Env.VERSION }}' ./cmd/salient bin/extras/man
    - sh -c 'gzip -9n bin/extras/man/*.1'
    - >-
      sh -ec 'for pair in bash:salient.bash zsh:_salient fish:salient.fish powershell:salient.ps1;
      do go run ./cmd/salient completion ${pair%:*} >bin/extras/completions/${pair#*:}; done'

# A build for each target, since only a whole build can be skipped.
builds:
  - &build
    id: linux_amd64
    targets: [linux_amd64_v1]
    skip: '{{ not (contains .Env.TARGETS "linux/amd64") }}'
    main: ./cmd/salient
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"
    hooks:
      post: # the Python wheel, which python/hatch_build.py fills
        - cmd: python3 -m pip wheel --quiet --no-deps --wheel-dir dist .
          env:
            - SALIENT_WHEEL_PROGRAM={{ .Path }}
            - SALIENT_WHEEL_TARGET={{ .Os }}/{{ .Arch }}
            - SALIENT_WHEEL_VERSION={{ .Version }}
            - SALIENT_WHEEL_NOTICES=bin/extras/NOTICES.txt
  - { <<: *build, id: linux_arm64, targets: [linux_arm64], skip: '{{ not (contains .Env.TARGETS "linux/arm64") }}' }
  - { <<: *build, id: darwin_amd64, targets: [darwin_amd64_v1], skip: '{{ not (contains .Env.TARGETS "darwin/amd64") }}' }
  - { <<: *build, id: darwin_arm64, targets: [darwin_arm64], skip: '{{ not (contains .Env.TARGETS "darwin/arm64") }}' }
  - { <<: *build, id: windows_amd64, targets: [windows_amd64_v1], skip: '{{ not (contains .Env.TARGETS "windows/amd64") }}' }
  - { <<: *build, id: windows_arm64, targets: [windows_arm64], skip: '{{ not (contains .Env.TARGETS "windows/arm64") }}' }

archives:
  - name_template: "salient_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides: [{ goos: windows, formats: [zip] }]
    builds_info: &fixed { owner: root, group: root, mtime: "{{ .Env.COMMIT_DATE }}" }
    files:
      - { src: "{LICENSE,README.md,CHANGELOG.md}", dst: ., info: *fixed }
      - { src: "cmd/salient/launchers/{{ .Os }}/*", strip_parent: true, info: { <<: *fixed, mode: 0755 } }
      - { src: docs, dst: docs, info: *fixed }
      - { src: corpus/sample/lives, dst: lives, info: *fixed }
      - { src: bin/extras/NOTICES.txt, strip_parent: true, info: *fixed }
      - { src: bin/extras/man, dst: man, info: *fixed }
      - { src: bin/extras/completions, dst: completions, info: *fixed }

nfpms:
  - formats: [deb]
    file_name_template: "salient_{{ .Version }}_{{ .Arch }}"
    maintainer: The salient authors <salient@localhost>
    section: text
    priority: optional
    mtime: "{{ .Env.COMMIT_DATE }}"
    recommends: [poppler-utils]
    suggests: [tesseract-ocr, libreoffice-writer, libreoffice-calc]
    description: |-
      index, search and compare a corpus of texts
      Ranked search, TF-IDF, concordances, trends and charts, from the command
      line or in a web browser. Reading PDF files needs poppler-utils.
    contents:
      - { src: bin/extras/completions/salient.bash, dst: /usr/share/bash-completion/completions/salient }
      - { src: bin/extras/completions/_salient, dst: /usr/share/zsh/vendor-completions/_salient }
      - { src: bin/extras/completions/salient.fish, dst: /usr/share/fish/vendor_completions.d/salient.fish }
      - { src: cmd/salient/launchers/salient.desktop, dst: /usr/share/applications/salient.desktop }
      - { src: cmd/salient/internal/web/static/icon.svg, dst: /usr/share/icons/hicolor/scalable/apps/salient.svg }
      - { src: bin/extras/man/*, dst: /usr/share/man/man1/ }
      - { src: bin/extras/copyright, dst: /usr/share/doc/salient/copyright }
      - { src: README.md, dst: /usr/share/doc/salient/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/salient/CHANGELOG.md }
      - { src: docs, dst: /usr/share/doc/salient/docs, type: tree }
      - { src: corpus/sample/lives, dst: /usr/share/doc/salient/lives, type: tree }

checksum:
  name_template: SHA256SUMS
  extra_files: [{ glob: dist/*.whl }]
