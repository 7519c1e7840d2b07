# Model-labelled groups of real work orders, by row number (1 is the row below the header).
# bearing: the subject is a bearing or a slew ring, not its seal, cover or bolts.
# sensor: the subject is a measuring instrument, a switch that senses a quantity or a position, a
# thermostat, or the reading or wiring of one. Every other sampled row is neither.
- file: exports/work_orders_excavators.csv
  column: OriginalShorttext
  split: development
  rows: {first: 7, last: 5485, step: 7}
  bearing: [1855]
  sensor: [1470, 1848, 3458, 3556, 3563, 3570, 3584, 3591, 3598, 3605, 3612, 3626, 3633, 3640, 3647,
    3654, 3675, 3682, 3696, 4067, 4074]
- file: notes/maintnorm.csv
  column: text
  split: development
  rows: {first: 4002, last: 12000, step: 2}
  bearing: [4506, 4574, 4768, 4872, 4932, 4968, 5044, 5098, 5150, 5246, 5904, 5968, 6040, 6086,
    6278, 6430, 7134, 7296, 7488, 7490, 8064, 8072, 8486, 8536, 8580, 8718, 8748, 8778, 8914, 9110,
    9142, 9344, 9430, 9836, 9904, 9914, 10012, 10036, 10234, 10576, 10614, 10616, 10654, 10732,
    10808, 10824, 11190, 11200, 11346, 11924, 11954]
  sensor: [4054, 4196, 4364, 4426, 4428, 4470, 4568, 4594, 4706, 4804, 4828, 4842, 4850, 5064, 5552,
    5672, 5680, 5740, 5774, 5802, 5892, 5960, 5978, 6028, 6174, 6190, 6242, 6302, 6572, 6814, 6996,
    7140, 7162, 7190, 7340, 7342, 7438, 7494, 7500, 7874, 7894, 8122, 8128, 8396, 8400, 8432, 8508,
    8756, 8928, 9004, 9156, 9498, 9826, 9890, 10048, 10074, 10294, 10346, 10466, 10566, 10692,
    10776, 10796, 10996, 11152, 11296, 11334, 11386, 11510, 11538, 11718, 11784, 11808]
- file: exports/work_orders_wide.csv
  column: ShortText
  split: development
  rows: {first: 1, last: 500, step: 1}
  bearing: [419]
  sensor: [20, 30, 64, 82, 99, 132, 133, 143, 149, 187, 195, 198, 328, 378]
- file: notes/predist_faults.csv
  column: text
  split: development
  rows: {first: 1, last: 73, step: 1}
  bearing: []
  sensor: [15, 20, 38, 41, 63]
- file: notes/edp_failures.csv
  column: text
  split: development
  rows: {first: 1, last: 23, step: 1}
  bearing: [4, 9, 14, 17, 22]
  sensor: [3, 8, 12]
- file: notes/maintie_gold.csv
  column: text
  split: test
  rows: {first: 1, last: 1076, step: 1}
  bearing: [53, 54, 124, 127, 319, 320, 334, 353, 462, 470, 564, 638, 716]
  sensor: [1, 2, 40, 170, 205, 281, 282, 299, 302, 351, 379, 424, 440, 449, 450, 454, 458, 469, 534,
    549, 619, 691, 703, 713, 715, 776, 789, 802, 808, 815, 826, 830, 831, 832, 841, 845, 867, 879,
    922, 925, 931, 933, 942, 968, 994, 1004, 1012, 1025, 1028, 1034, 1061, 1072]
