# The server's repos.yaml. tglint must be on the server's PATH; each project is linted before it is planned.
workflows:
  terragrunt:
    plan:
      steps:
        - run: tglint --color never .
        - run: terragrunt plan -input=false -out="$PLANFILE"
    apply:
      steps:
        - run: terragrunt apply -input=false "$PLANFILE"
