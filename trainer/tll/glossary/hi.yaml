format_version: 1
language: Hindi
terms:
  bearing: बेयरिंग, बियरिंग, बैरिंग
  sensor: सेंसर, सेन्सर, ट्रांसमीटर
  cable: केबल, तार
  valve: वाल्व, वॉल्व
  sticking: अटक*, जाम
  pump: पंप
  motor: मोटर
  belt: बेल्ट
  oil: तेल
  noise: आवाज*, शोर
  hot: गर्म, गरम
  leaking: लीक*, रिसाव
  broken: खराब, टूट*
  fault: खराबी, समस्या, दिक्कत
  wrong: गलत
  ok: ठीक है, सही है
  normal: सामान्य
  no fault found: कोई खराबी नहीं, कोई समस्या नहीं, कोई दिक्कत नहीं
  not: नहीं
  replaced: बदल दिया, बदल दी, बदला गया, बदली गई, बदल दिए
  to be replaced: बदलना, बदलनी, बदला जाएगा, बदली जाएगी, बदलेंगे
  repaired: ठीक किया, ठीक कर दिया, मरम्मत की
