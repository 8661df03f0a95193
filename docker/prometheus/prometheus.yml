global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: ergo
    dns_sd_configs:
      - {names: [ergo], type: A, port: 8080, refresh_interval: 5s}
