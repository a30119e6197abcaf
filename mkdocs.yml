site_name: Kernel mean embeddings
site_description: What kernel mean embeddings need, and why, with a check behind each claim.
docs_dir: site
site_dir: build/site
theme: material
plugins:
  - kb:
      manual: docs
