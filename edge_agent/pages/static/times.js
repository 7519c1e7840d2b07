// Converts <time> elements to the browser's time zone, with the zone's name.
"use strict";

// For example, "2026-09-21 10:00:00.000". Null for an invalid date.
function formatLocalTime(date) {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60000);
  return Number.isNaN(shifted.getTime()) ? null : shifted.toISOString().slice(0, -1).replace("T", " ");
}

const zoneFormat = new Intl.DateTimeFormat(undefined, { timeZoneName: "short" });

function getZoneName(date) {
  return zoneFormat.formatToParts(date).find((part) => part.type === "timeZoneName").value;
}

function localiseTimes(root) {
  for (const element of root.querySelectorAll("time")) {
    const date = new Date(element.dateTime);
    const localTime = formatLocalTime(date);
    if (localTime) element.textContent = `${localTime.slice(0, -4)} ${getZoneName(date)}`;
  }
}

localiseTimes(document);
