"""Names of the sheets, and of the columns that other code reads back."""

from core.charts import Tone

LOW_AREAS = "低电压台区"
LOW_CUSTOMERS = "低电压用户"
HIGH_AREAS = "过电压"
HIGH_CUSTOMERS = "过电压用户"
COMPLIANCE = "电压合格率"
HEAVY = "重过载"
PHASE_OVERLOAD = "单相过载"
REVERSE_HEAVY = "反向重载"
IMBALANCE = "三相不平衡"
UNMONITORED = "不可监测"
OVERLAPS = "问题叠加"
EVIDENCE = "成因证据"
DROPS = "压降分解"
REMEDIES = "治理措施"
OVERVIEW = "台区电压总览"
STATIONS = "供电所电压汇总"
FEEDERS = "线路电压汇总"
HEAT_MAP = "低电压时段"

GRADE = "等级"
CONFIDENCE_PCT = "置信度(%)"
EVIDENCE_TEXT = "成因证据"
ADVICE = "治理建议"
LOW_HOURS = "低电压时长(h)"
CUSTOMER_HOURS = "低电压户时(户·h)"
LOW_CUSTOMER_COUNT = "低电压用户数"
WATCHED_CUSTOMERS = "监测用户数"
WATCHED_SHARE_PCT = "用户曲线覆盖率(%)"
STEP_MINUTES = "采样间隔(分钟)"
COMPLIANCE_PCT = "电压合格率(%)"
POINT_COMPLIANCE_PCT = "监测点合格率(%)"
PEAK_LOADING_PCT = "最大负载率(%)"

# In Result.state: the IDs of the meters whose voltage could be judged.
JUDGED_OUTLETS, JUDGED_CUSTOMERS = "judged_outlets", "judged_customers"

SERIOUS, FREQUENT, MILD = GRADES = ("严重", "较重", "一般")
NORMAL = "正常"
UNDECIDED = "无法判断"
YES, NO = "是", "否"

TONES = {
    SERIOUS: Tone.BAD,
    FREQUENT: Tone.WARNING,
    "过载": Tone.BAD,
    "重载": Tone.WARNING,
    YES: Tone.WARNING,
    UNDECIDED: Tone.MUTED,
    UNMONITORED: Tone.MUTED,
}
