- insert:
    - id: image-evidence
      name: dsh-image-evidence
