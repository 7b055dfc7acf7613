# A fleet of arena servers. docs/server.md explains what the Nomad clients need.
#
#   nomad job run -var count=3 deploy/arena.nomad.hcl

variable "count" {
  type    = number
  default = 3
}

variable "binary" {
  description = "Where arena-server is on every Nomad client."
  type        = string
  default     = "/usr/local/bin/arena-server"
}

variable "driver" {
  description = "exec isolates each server. raw_exec needs no root, and isolates nothing."
  type        = string
  default     = "exec"
}

variable "private_network" {
  description = "The host network for metrics, health and profiles, which ask for no password."
  type        = string
  default     = "private"
}

job "arena" {
  type = "service"

  update {
    max_parallel      = 1
    healthy_deadline  = "5m"
    progress_deadline = "30m"
    auto_revert       = true
  }

  group "server" {
    count = var.count

    # Nomad reserves a port for both UDP and TCP.
    network {
      port "game" {}
      port "metrics" {
        host_network = var.private_network
      }
    }

    # The key and the ban list outlive a restart, and follow the server through an update or a node's drain.
    ephemeral_disk {
      sticky  = true
      migrate = true
    }

    restart {
      attempts = 5
      interval = "10m"
      delay    = "2s"
      mode     = "delay"
    }

    task "arena-server" {
      driver = var.driver

      # SIGUSR1 drains. The timeout outlasts drain-limit, and the client's max_kill_timeout must allow it.
      kill_signal  = "SIGUSR1"
      kill_timeout = "16m"

      config {
        command = var.binary
        args    = ["--config", "local/server.toml"]
      }

      # `nomad var put nomad/jobs/arena password=...` sets a join password.
      template {
        destination = "local/server.toml"
        change_mode = "noop"
        data        = <<-EOT
          version = 1
          name = "Arena {{ env "NOMAD_ALLOC_INDEX" }}"
          listen = "{{ env "NOMAD_ADDR_game" }}"
          metrics = "{{ env "NOMAD_ADDR_metrics" }}"
          state-dir = "{{ env "NOMAD_ALLOC_DIR" }}/data"
          admin-socket = "local/admin.sock"
          log-format = "json"
          max-players = 16
          drain-limit = "15m"
          {{ if nomadVarExists "nomad/jobs/arena" }}{{ with nomadVar "nomad/jobs/arena" }}
          password = {{ .password.Value | toJSON }}
          {{ end }}{{ end }}
        EOT
      }

      service {
        name     = "arena"
        provider = "nomad"
        port     = "game"
        tags     = ["udp"]

        check {
          name     = "ticking"
          type     = "http"
          port     = "metrics"
          path     = "/health"
          interval = "5s"
          timeout  = "2s"

          check_restart {
            limit = 3
            grace = "30s"
          }
        }
      }

      service {
        name     = "arena-metrics"
        provider = "nomad"
        port     = "metrics"
      }

      resources {
        cpu    = 500
        memory = 256
      }
    }
  }
}
