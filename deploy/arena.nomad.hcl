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

variable "web_dir" {
  description = "Where the built page is on every Nomad client. Without it, no page is served."
  type        = string
  default     = ""
}

job "arena" {
  type = "service"

  # A replacement would wait for its old server's match to end. So an update starts a whole new fleet beside the old
  # one, and drains all the old servers at once when all the new ones are healthy. It needs room for both fleets.
  update {
    canary            = var.count
    auto_promote      = true
    max_parallel      = var.count
    healthy_deadline  = "5m"
    progress_deadline = "30m"
    auto_revert       = true
  }

  group "server" {
    count = var.count

    # Nomad reserves a port for both UDP and TCP, so the page has the game's port number.
    network {
      port "game" {}
      port "metrics" {
        host_network = var.private_network
      }
    }

    # The key outlives a restart, and follows the server through a node's drain. An update makes new keys.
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

      # `nomad var put -force nomad/jobs/arena password=...` sets a join password. SIGHUP puts it in force at once.
      template {
        destination   = "local/server.toml"
        change_mode   = "signal"
        change_signal = "SIGHUP"
        splay         = "0s"
        data          = <<-EOT
          version = 1
          name = "Arena {{ env "NOMAD_ALLOC_INDEX" }}"
          listen = "{{ env "NOMAD_ADDR_game" }}"
          metrics = "{{ env "NOMAD_ADDR_metrics" }}"
          state-dir = "{{ env "NOMAD_ALLOC_DIR" }}/data"
          admin-socket = "local/admin.sock"
          log-format = "json"
          max-players = 16
          drain-limit = "15m"
          {{ if "${var.web_dir}" }}
          web = "{{ env "NOMAD_ADDR_game" }}"
          web-dir = "${var.web_dir}"
          {{ end }}
          {{ if nomadVarExists "nomad/jobs/arena" }}{{ with nomadVar "nomad/jobs/arena" }}
          password = {{ .password.Value | toJSON }}
          {{ end }}{{ end }}
        EOT
      }

      # `nomad var put -force nomad/jobs/arena/server bans=@bans.toml` sets the ban list of the whole fleet.
      template {
        destination   = "$${NOMAD_ALLOC_DIR}/data/bans.toml"
        change_mode   = "signal"
        change_signal = "SIGHUP"
        splay         = "0s"
        data          = <<-EOT
          {{ if nomadVarExists "nomad/jobs/arena/server" }}{{ with nomadVar "nomad/jobs/arena/server" }}
          {{ .bans.Value }}
          {{ end }}{{ else }}
          version = 1
          {{ end }}
        EOT
      }

      service {
        name     = "arena"
        provider = "nomad"
        port     = "game"

        # The key is made at the first start, so a tag cannot hold its fingerprint. This URL answers with the join string.
        tags = ["udp", "query=http://$${NOMAD_ADDR_metrics}/query"]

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
