topic: "telegraf/#"
format: telegraf
